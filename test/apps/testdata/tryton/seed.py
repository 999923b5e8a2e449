from trytond.pool import Pool
from trytond.transaction import Transaction

Pool.start()
pool = Pool('office')
pool.init()

with Transaction().start('office', 0):
    places = [('Portugal', 'PT', 'Porto'), ('Sweden', 'SE', 'Lund'), ('India', 'IN', 'Kochi'), ('Poland', 'PL', 'Gdansk')]
    countries = pool.get('country.country').create([{'name': name, 'code': code} for name, code, _ in places])
    categories = pool.get('party.category').create([{'name': name} for name in ['Customer', 'Supplier', 'Carrier']])
    names = [f'{first} {trade}' for first in ['Harbour', 'Meadow', 'Summit', 'Willow'] for trade in ['Bakery', 'Freight', 'Textiles']]
    pool.get('party.party').create([{
        'name': name,
        'categories': [('add', [categories[i % 3].id])],
        'addresses': [('create', [{'street': f'{i + 1} Market Street', 'city': places[i % 4][2], 'country': countries[i % 4].id}])],
        'contact_mechanisms': [('create', [{'type': 'email', 'value': name.lower().replace(' ', '.') + '@example.com'}])],
    } for i, name in enumerate(names)])

    # Otherwise the first-run wizard covers the page.
    steps = pool.get('ir.module.config_wizard.item')
    steps.write(steps.search([]), {'state': 'done'})
    users = pool.get('res.user')
    users.write(users.search([('login', '=', 'admin')]), {'actions': [('remove', [a.id for a in users(1).actions])]})
