"""Training: batches, loss, schedules, callbacks and checkpoints."""
