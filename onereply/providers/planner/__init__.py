"""The parts of the offline planner: rules and templates, and no language model."""
