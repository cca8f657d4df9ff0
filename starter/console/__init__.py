"""The console: pages whose scripts call the JSON API with a session cookie."""
