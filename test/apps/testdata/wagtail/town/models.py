from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.search import index
from wagtail.snippets.models import register_snippet


class Meldung(Page):
    anriss = models.CharField(max_length=200)
    text = RichTextField(blank=True)
    content_panels = [*Page.content_panels, "anriss", "text"]
    preview_modes = []


@register_snippet
class Kontakt(index.Indexed, models.Model):
    name = models.CharField(max_length=80)
    email = models.EmailField("E-Mail")
    telefon = models.CharField(max_length=30)
    search_fields = [index.SearchField("name"), index.AutocompleteField("name")]

    class Meta:
        verbose_name_plural = "Kontakte"

    def __str__(self):
        return self.name
