import os
from datetime import datetime

from flask_migrate import upgrade
from superset.app import create_app

with create_app().app_context():
    from superset import appbuilder, db, security_manager
    from superset.models.annotations import Annotation, AnnotationLayer
    from superset.models.dashboard import Dashboard

    upgrade()
    appbuilder.add_permissions(update_perms=True)
    security_manager.sync_role_definitions()
    admin = security_manager.add_user(
        "admin", "Ada", "Admin", "ada@example.com", security_manager.find_role("Admin"), os.environ["APP_PASSWORD"]
    )
    for title in [
        "Sales by region", "Open invoices", "Staff turnover", "Warehouse stock", "Support backlog", "Travel costs",
        "Energy use", "Spring campaign", "Old price list", "Trial figures",
    ]:
        slug = "sales" if title == "Sales by region" else None
        db.session.add(Dashboard(dashboard_title=title, slug=slug, owners=[admin], published=False))
    layer = AnnotationLayer(name="Company events")
    for day, name in enumerate(["Trade fair", "Stocktaking", "Works outing"], 1):
        db.session.add(Annotation(layer=layer, short_descr=name, start_dttm=datetime(2024, 3, day), end_dttm=datetime(2024, 3, day + 1)))
    db.session.add_all([AnnotationLayer(name="Public holidays"), AnnotationLayer(name="Outages")])
    db.session.commit()
