"""Makes town.db in the bed's folder."""

import os
import sys

import django
from django.conf import settings
from django.core.management import call_command

django.setup()
# A kind of page needs a migration, which is written into the bed.
sys.path.append(os.getcwd())
os.mkdir("made")
open("made/__init__.py", "w").close()
settings.MIGRATION_MODULES = {"town": "made"}
call_command("makemigrations", "town")
call_command("migrate")
call_command("createsuperuser", interactive=False, username="admin", email="admin@example.com")

from town.models import Kontakt, Meldung
from wagtail.models import Page

home = Page.objects.get(depth=2)
home.title = home.draft_title = "Rathaus"
home.save()
for title in "Freibad öffnet", "Neue Buslinie", "Sperrung der Brücke", "Flohmarkt im Hof", "Wahlhelfer gesucht", "Laternenumzug":
    home.add_child(instance=Meldung(title=title, anriss="Aus dem Amtsblatt.")).save_revision().publish()
for name in "Anke Albers", "Bernd Busch", "Clara Conrad", "Dirk Dahl", "Elke Engel", "Frank Fuchs", "Greta Graf":
    Kontakt.objects.create(name=name, email=name.split()[0].lower() + "@example.com", telefon="030 1000")
call_command("update_index")
