import os

c = get_config()
root = os.environ['APP_DIR'] + '/work'

c.ServerApp.ip = '127.0.0.1'
c.ServerApp.port = int(os.environ['APP_PORT'])
c.ServerApp.port_retries = 0
c.ServerApp.root_dir = root
c.ServerApp.allow_root = True
c.ServerApp.open_browser = c.LabApp.open_browser = False
c.ServerApp.quit_button = False
c.IdentityProvider.token = 'test-bed-password'
c.FileContentsManager.delete_to_trash = False

# Nothing that is typed is run.
c.ServerApp.terminado_settings = {'shell_command': ['tee', '-a', root + '/terminal.txt']}
c.KernelSpecManager.ensure_native_kernel = False
c.KernelSpecManager.allowed_kernelspecs = {'none'}
c.ServerApp.jpserver_extensions = {'jupyter_lsp': False}

c.LabApp.extension_manager = 'readonly'
c.LabApp.lock_all_plugins = True
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'
c.LabServerApp.listings_refresh_seconds = 0
c.ServerApp.tornado_settings = {'page_config_data': {'buildAvailable': False, 'buildCheck': False}}
