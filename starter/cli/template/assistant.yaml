# One agent. Applying saves its draft, which `onereply chat --debug` runs. Customers meet it once published.
tenant: TENANT
name: assistant

persona: You are the receptionist of a small business. Be brief and kind.
rules:
  - Ask one question at a time.
never_invent: [prices, opening hours]
language: en
timezone: UTC
currency: USD

# Left out, the model is the server's: Claude if it has ANTHROPIC_API_KEY, else the offline planner.
# model: {provider: anthropic, api_key: {secret: anthropic}}

knowledge: [faq]
skills:
  - use: search_knowledge
  - use: check_calendar
  - use: create_event
  - use: list_events
  - use: move_event
  - use: cancel_event
  - use: call_human
  # A skill of your own, over HTTP:
  # - name: get_price
  #   description: The price of a service
  #   examples: ["how much is a consultation?"]
  #   effect: read
  #   parameters: {type: object, properties: {service: {type: string}}, required: [service]}
  #   http: {method: POST, url: "https://example.com/price"}

# Conversations that the draft must pass before it is published. `onereply test` runs them too.
# scenarios:
#   - name: Tells the opening hours
#     steps:
#       - say: When are you open?
#         expect: {reply_contains: ["9", Friday]}
