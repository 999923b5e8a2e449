"""Makes Postorius's own database, and fills Mailman's through its API."""

import django
from django.core.management import call_command

django.setup()
call_command("migrate")
call_command("createsuperuser", interactive=False, username="admin", email="admin@example.com")

from django_mailman3.lib.mailman import get_mailman_client

domain = get_mailman_client().create_domain("example.com")
lists = {name: domain.create_list(name) for name in "board canteen choir drivers staff".split()}
for name in "Ada Byrne", "Ben Okafor", "Carla Mendes", "Dev Patel", "Eva Novak", "Finn Larsen", "Gita Rao":
    lists["staff"].subscribe(name.split()[0].lower() + "@example.org", name, pre_verified=True, pre_confirmed=True, pre_approved=True)
