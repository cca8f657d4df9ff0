# One business. All of this is live as soon as it is applied.
tenant: TENANT

settings:
  title: My business
  timezone: UTC

# Values come from your environment when you apply. Elsewhere, name one as {secret: anthropic}.
secrets:
  # anthropic: {env: ANTHROPIC_API_KEY}

connections:
  calendar:
    kind: calendar
    currency: USD
    practitioners: [Front desk]
    services:
      - {name: Consultation, minutes: 30, price: 50}
    hours: {mon-fri: 09:00-17:00}

channels:
  web:
    kind: web
    agent: assistant
