Dir.chdir '/usr/share/redmine'
require './config/environment'

ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.execute('PRAGMA synchronous = OFF')
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load('en')
Setting.notified_events = []

admin = User.current = User.find_by_login('admin')
admin.update!(password: 'test-bed-password', must_change_passwd: false)
project = Project.create!(name: 'Website', identifier: 'website')
people = ['Maria Silva', 'Tomas Berg', 'Priya Nair'].map do |name|
  first, last = name.split
  user = User.create!(login: first.downcase, firstname: first, lastname: last, mail: "#{first.downcase}@example.com")
  Member.create!(project: project, user: user, roles: [Role.givable.second])
  user
end
versions = %w[Spring Autumn].map { |name| Version.create!(project: project, name: name) }
%w[checkout search gallery newsletter basket footer].product(%w[Redesign Translate Test]).each_with_index do |(part, job), i|
  Issue.create!(project: project, tracker: Tracker.all[i % 3], author: admin, assigned_to: people[i % 3], fixed_version: versions[i % 2],
                subject: "#{job} the #{part}", description: "Agreed at the *weekly* meeting.",
                start_date: Date.new(2026, 3, 1) + i, due_date: Date.new(2026, 3, 10) + i)
end
