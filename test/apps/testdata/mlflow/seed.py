"""Makes mlflow.db in the current folder. Its models are only names: there are no files behind them."""

from mlflow import MlflowClient

client = MlflowClient("sqlite:///mlflow.db", "sqlite:///mlflow.db")
for name in "Spring prices", "Shelf layout", "Coupon trial", "Delivery routes", "Old survey", "Dropped pilot", "Stale baseline":
    experiment = client.create_experiment(name, artifact_location="mlflow-artifacts:/" + name.split()[0])
    run = client.create_run(experiment, run_name="first try").info.run_id
    client.log_metric(run, "error", 1 / len(name))
    client.set_terminated(run)
for name in "Churn forecast", "Demand planner", "Fraud screen", "Invoice reader", "Lead ranking", "Ticket router":
    client.create_registered_model(name)
    client.create_model_version(name, "mlflow-artifacts:/" + name.split()[0])
for name in "Live payments", "Live sales", "Live stock":
    client.create_registered_model(name)
for name in "welcome-letter", "late-payment", "meeting-summary":
    client.register_prompt(name, "Write a short text for {{reader}}.")
