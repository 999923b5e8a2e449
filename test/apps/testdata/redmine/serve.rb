webrick = Gem::Specification.find_by_name('webrick').full_require_paths # Bundler hides what the Gemfile does not name.
Dir.chdir '/usr/share/redmine'
require './config/environment'
$LOAD_PATH.concat(webrick)
require 'rack/handler/webrick'

# A repository would run programs and read the machine's files. LDAP and Gravatar are other servers.
Redmine::Scm::Base.all.dup.each { |scm| Redmine::Scm::Base.delete(scm) }
AuthSourceLdap.define_method(:initialize_ldap_con) { |*| raise AuthSourceException, 'The tests reach nothing outside.' }
Setting.define_singleton_method(:gravatar_enabled?) { false }

# Without this, each answer on a kept connection waits for the client's delayed acknowledgement.
at_once = ->(socket) { socket.setsockopt(:TCP, :NODELAY, true) }
Rack::Handler::WEBrick.run(Rails.application, Host: '127.0.0.1', Port: ENV['APP_PORT'], AccessLog: [], AcceptCallback: at_once)
