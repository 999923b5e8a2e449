storage: ./storage
auth:
  htpasswd: { file: ./users }
uplinks: {}
packages:
  '**': { access: $all, publish: $all }
web: { title: Office Packages, gravatar: false, rateLimit: { windowMs: 1000, max: 10000 } }
middlewares:
  audit: { enabled: false }
log: { type: stdout, level: warn }
