"""Makes a project in the current folder and serves it. Trac leaves signing in to its server, and this one takes everybody for admin."""

import os
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Component, Milestone, Ticket
from trac.web.main import dispatch_request

path = os.path.abspath("project")
env = Environment(path, create=True, options=[
    ("project", "name", "Facilities"),
    ("notification", "smtp_enabled", "false"),
    ("components", "trac.admin.web_ui.PluginAdminPanel", "disabled"),
])
PermissionSystem(env).grant_permission("admin", "TRAC_ADMIN")
env.db_transaction("DELETE FROM component")
env.db_transaction("DELETE FROM milestone")
for name in "Building", "Catering", "Fax room", "Garden", "Heating", "Pagers", "Telex", "Vehicles":
    component = Component(env)
    component.name = name
    component.insert()
for name in "Annual audit", "Fire drill", "Office move", "Roof repair", "Summer party":
    milestone = Milestone(env)
    milestone.name = name
    milestone.insert()
for summary in "Lift sticks on floor two", "Kitchen tap drips", "Van needs new tyres", "Doorbell is silent", "Blinds will not close":
    ticket = Ticket(env)
    ticket.populate({"summary": summary, "reporter": "noor", "status": "new", "component": "Building", "description": "Seen this week."})
    ticket.insert()


class Server(ThreadingMixIn, WSGIServer):
    request_queue_size = 64


def app(environ, respond):
    return dispatch_request({**environ, "trac.env_path": path, "REMOTE_USER": "admin"}, respond)


make_server("127.0.0.1", int(os.environ["APP_PORT"]), app, Server).serve_forever()
