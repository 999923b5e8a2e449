from django.db import models


class Cliente(models.Model):
    nombre = models.CharField(max_length=60, unique=True)
    ciudad = models.CharField(max_length=60)
    activo = models.BooleanField(default=True)

    def __str__(self):
        return self.nombre


class Pedido(models.Model):
    concepto = models.CharField(max_length=60)
    cliente = models.ForeignKey(Cliente, models.CASCADE)
    estado = models.CharField(max_length=20, choices=[(one, one) for one in ("Nuevo", "Enviado", "Cobrado")])
    unidades = models.PositiveIntegerField()

    def __str__(self):
        return self.concepto
