# Studio Bella, an invented salon. Edit these files, then run `onereply apply` on their folder.
tenant: bella
settings:
  title: Studio Bella
  timezone: America/Sao_Paulo

connections:
  calendar:
    kind: calendar
    timezone: America/Sao_Paulo
    currency: BRL
    hours: {mon-fri: "09:00-19:00", sat: "09:00-17:00"}
    breaks: {mon-fri: "12:00-13:00"}
    # The same prices are in knowledge/salon/prices.md.
    services:
      - {name: Corte (haircut), aliases: [corte de cabelo, cut], minutes: 60, price: 80}
      - {name: Escova (blow-dry), aliases: [blowout], minutes: 30, price: 60}
      - {name: Coloração (colour), aliases: [tintura, color], minutes: 120, price: 180}
      - {name: Manicure, aliases: [unhas, nails], minutes: 30, price: 40}
    default_service: Corte (haircut)
    practitioners:
      - name: Camila
        services: [Corte (haircut), Escova (blow-dry), Coloração (colour)]
      - name: Rafael
        services: [Corte (haircut), Manicure]

channels:
  web:
    kind: web
    agent: reception
    title: Studio Bella
    greeting: "Olá! Pergunte um preço ou marque um horário. Hello! Ask for a price, or book a time."
