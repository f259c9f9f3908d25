"""The dictionary of `freqdict build --dedup exact`, made on Spark. `job` shows how the steps fit together."""
