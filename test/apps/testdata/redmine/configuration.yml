production:
  email_delivery:
    delivery_method: :test
  sudo_mode: false
