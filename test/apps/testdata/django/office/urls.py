from django.contrib import admin
from django.urls import path

from .models import Cliente, Pedido

admin.site.register(Cliente, list_display=["nombre", "ciudad", "activo"], search_fields=["nombre"], ordering=["nombre"])
admin.site.register(
    Pedido, list_display=["concepto", "cliente", "estado"], list_editable=["estado"], search_fields=["concepto"],
    autocomplete_fields=["cliente"],
)
urlpatterns = [path("admin/", admin.site.urls)]
