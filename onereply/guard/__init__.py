"""The rules that stand between a model and a customer. All are pure functions."""
