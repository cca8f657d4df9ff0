"""Messages that the runtime sends later, by itself."""
