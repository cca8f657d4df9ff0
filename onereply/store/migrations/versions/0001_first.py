"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)
SERIAL = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "agents",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("draft", sa.String, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer),
        sa.Column("published", sa.String),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "name", name="pk_agents"),
    )
    op.create_table(
        "aliases",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("alias", sa.String, nullable=False),
        sa.Column("customer", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "channel", "alias", name="pk_aliases"),
    )
    op.create_index("ix_aliases_tenant_customer_key", "aliases", ["tenant", "customer_key"])
    op.create_table(
        "audit",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("actor", sa.String, nullable=False),
        sa.Column("action", sa.String, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_audit"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_audit_tenant_id", "audit", ["tenant", "id"])
    op.create_table(
        "booking_changes",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("result", sa.JSON, nullable=False),
        sa.Column("conversation", sa.String),
        sa.Column("customer_key", sa.String),
        sa.Column("at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "key", name="pk_booking_changes"),
    )
    op.create_table(
        "bookings",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("connection", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("practitioner_key", sa.String, nullable=False),
        sa.Column("practitioner", sa.String, nullable=False),
        sa.Column("service", sa.String),
        sa.Column("name", sa.String),
        sa.Column("note", sa.String),
        sa.Column("starts_at", TIME, nullable=False),
        sa.Column("ends_at", TIME, nullable=False),
        sa.Column("timezone", sa.String, nullable=False),
        sa.Column("conversation", sa.String),
        sa.Column("customer_key", sa.String),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "id", name="pk_bookings"),
    )
    op.create_index("ix_bookings_tenant_connection_ends_at", "bookings", ["tenant", "connection", "ends_at"])
    op.create_index("ix_bookings_tenant_conversation", "bookings", ["tenant", "conversation"])
    op.create_index("ix_bookings_tenant_customer_key", "bookings", ["tenant", "customer_key"])
    op.create_table(
        "calendar_locks",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("connection", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "connection", name="pk_calendar_locks"),
    )
    op.create_table(
        "console_sessions",
        sa.Column("hash", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("key_hash", sa.String, nullable=False),
        sa.Column("until", TIME, nullable=False),
        sa.PrimaryKeyConstraint("hash", name="pk_console_sessions"),
    )
    op.create_index("ix_console_sessions_until", "console_sessions", ["until"])
    op.create_table(
        "conversations",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("agent", sa.String, nullable=False),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("customer", sa.String),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("route", sa.JSON),
        sa.Column("last_inbound_at", TIME),
        sa.Column("last_sent", sa.String),
        sa.Column("hold", sa.JSON),
        sa.Column("state", sa.JSON),
        sa.Column("staff_until", TIME),
        sa.Column("erased_at", TIME),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "key", name="pk_conversations"),
    )
    op.create_index(
        "ix_conversations_held",
        "conversations",
        ["tenant", "staff_until"],
        sqlite_where=sa.text("staff_until IS NOT NULL"),
        postgresql_where=sa.text("staff_until IS NOT NULL"),
    )
    op.create_index(
        "ix_conversations_updated_at", "conversations", ["tenant", "updated_at", "key", "channel", "agent"]
    )
    op.create_table(
        "counters",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("labels", sa.String, nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("tenant", "name", "labels", name="pk_counters"),
    )
    op.create_table(
        "customer_links",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("customer", sa.String, nullable=False),
        sa.Column("person", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "customer_key", name="pk_customer_links"),
    )
    op.create_index("ix_customer_links_tenant_person", "customer_links", ["tenant", "person"])
    op.create_table(
        "documents",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "digest", name="pk_documents"),
    )
    op.create_table(
        "erased_messages",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("hash", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "hash", name="pk_erased_messages"),
    )
    op.create_table(
        "errands",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("subject", sa.String),
        sa.Column("conversation", sa.String),
        sa.Column("payload", sa.JSON, nullable=False),
        sa.Column("due_at", TIME, nullable=False),
        sa.Column("cancelled", sa.Boolean, nullable=False),
        sa.Column("dispatched", sa.Boolean, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "id", name="pk_errands"),
    )
    op.create_index("ix_errands_dispatched", "errands", ["dispatched"])
    op.create_index("ix_errands_due_at", "errands", ["due_at"])
    op.create_index("ix_errands_tenant_conversation", "errands", ["tenant", "conversation"])
    op.create_index("ix_errands_tenant_subject", "errands", ["tenant", "subject"])
    op.create_table(
        "exchanges",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("exchange", sa.String, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("shared", sa.Boolean, nullable=False),
        sa.Column("unread", sa.Boolean, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
        sa.Column("passages", sa.JSON, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("model", sa.String),
        sa.Column("vectors", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_exchanges"),
        sa.UniqueConstraint(
            "tenant", "conversation", "exchange", name="uq_exchanges_tenant_conversation_exchange"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_exchanges_tenant_conversation_id", "exchanges", ["tenant", "conversation", "id"])
    op.create_index(
        "ix_exchanges_tenant_customer_key_shared_conversation_id",
        "exchanges",
        ["tenant", "customer_key", "shared", "conversation", "id"],
    )
    op.create_index(
        "ix_exchanges_unread",
        "exchanges",
        ["tenant", "conversation", "id"],
        sqlite_where=sa.text("unread = 1"),
        postgresql_where=sa.text("unread = true"),
    )
    op.create_table(
        "facts",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("source", sa.String, nullable=False),
        sa.Column("conversation", sa.String),
        sa.Column("turn", sa.String),
        sa.Column("at", TIME, nullable=False),
        sa.Column("model", sa.String),
        sa.Column("vector", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_facts"),
        sa.UniqueConstraint("tenant", "customer_key", "digest", name="uq_facts_tenant_customer_key_digest"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_facts_tenant_conversation", "facts", ["tenant", "conversation"])
    op.create_table(
        "follow_ups",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
        sa.Column("text", sa.Text),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("reason", sa.String),
        sa.Column("due_at", TIME, nullable=False),
        sa.Column("expires_at", TIME, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("ended_at", TIME),
        sa.PrimaryKeyConstraint("tenant", "conversation", "id", name="pk_follow_ups"),
    )
    op.create_index("ix_follow_ups_tenant_customer_key", "follow_ups", ["tenant", "customer_key"])
    op.create_index("ix_follow_ups_tenant_subject", "follow_ups", ["tenant", "subject"])
    op.create_table(
        "holders",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("holder", sa.String, nullable=False),
        sa.Column("reported_at", TIME),
        sa.PrimaryKeyConstraint("tenant", "conversation", name="pk_holders"),
    )
    op.create_table(
        "keys",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("hash", sa.String, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("revoked_at", TIME),
        sa.PrimaryKeyConstraint("id", name="pk_keys"),
        sa.UniqueConstraint("hash", name="uq_keys_hash"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "knowledge_bases",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("content", sa.String, nullable=False),
        sa.Column("vectors", sa.String, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "name", name="pk_knowledge_bases"),
    )
    op.create_table(
        "knowledge_blocks",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("base", sa.String, nullable=False),
        sa.Column("document", sa.String, nullable=False),
        sa.Column("model", sa.String),
        sa.Column("complete", sa.Boolean, nullable=False),
        sa.Column("passages", sa.JSON, nullable=False),
        sa.Column("vectors", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_knowledge_blocks"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_knowledge_blocks_tenant_base_document", "knowledge_blocks", ["tenant", "base", "document"]
    )
    op.create_table(
        "knowledge_documents",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("base", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("format", sa.String, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("passages", sa.Integer, nullable=False),
        sa.Column("characters", sa.Integer, nullable=False),
        sa.Column("warnings", sa.JSON, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "base", "name", name="pk_knowledge_documents"),
    )
    op.create_table(
        "leases",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("renewed_at", TIME, nullable=False),
        sa.Column("until", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "name", name="pk_leases"),
    )
    op.create_table(
        "ledger",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("skill", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("outcome", sa.JSON),
        sa.Column("at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "key", name="pk_ledger"),
    )
    op.create_index("ix_ledger_tenant_conversation", "ledger", ["tenant", "conversation"])
    op.create_table(
        "media",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("media_type", sa.String, nullable=False),
        sa.Column("name", sa.String),
        sa.Column("at", TIME, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "id", name="pk_media"),
    )
    op.create_index("ix_media_tenant_conversation", "media", ["tenant", "conversation"])
    op.create_index("ix_media_tenant_customer_key", "media", ["tenant", "customer_key"])
    op.create_table(
        "messages",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("customer", sa.String),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("extra", sa.JSON, nullable=False),
        sa.Column("readings", sa.JSON),
        sa.Column("turn", sa.String),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("sent_at", TIME),
        sa.Column("at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "conversation", "id", name="pk_messages"),
    )
    op.create_index("ix_messages_tenant_conversation_seq", "messages", ["tenant", "conversation", "seq"])
    op.create_index(
        "ix_messages_tenant_conversation_status", "messages", ["tenant", "conversation", "status"]
    )
    op.create_index("ix_messages_tenant_conversation_turn", "messages", ["tenant", "conversation", "turn"])
    op.create_index(
        "ix_messages_unread",
        "messages",
        ["tenant", "at"],
        sqlite_where=sa.text("status IN ('waiting', 'parked')"),
        postgresql_where=sa.text("status IN ('waiting', 'parked')"),
    )
    op.create_table(
        "opt_outs",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "customer_key", name="pk_opt_outs"),
    )
    op.create_table(
        "payments",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("connection", sa.String, nullable=False),
        sa.Column("link", sa.String, nullable=False),
        sa.Column("url", sa.String, nullable=False),
        sa.Column("purpose", sa.String),
        sa.Column("description", sa.String, nullable=False),
        sa.Column("amount", sa.String, nullable=False),
        sa.Column("currency", sa.String, nullable=False),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("customer", sa.String, nullable=False),
        sa.Column("customer_key", sa.String, nullable=False),
        sa.Column("paid_at", TIME),
        sa.Column("spent_by", sa.String),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "id", name="pk_payments"),
    )
    op.create_index("ix_payments_tenant_created_at", "payments", ["tenant", "created_at"])
    op.create_index("ix_payments_tenant_customer_key", "payments", ["tenant", "customer_key"])
    op.create_index("ix_payments_tenant_link", "payments", ["tenant", "link"])
    op.create_index("ix_payments_tenant_spent_by", "payments", ["tenant", "spent_by"])
    op.create_table(
        "quotas",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("used", sa.BigInteger, nullable=False),
        sa.Column("mark", sa.String),
        sa.Column("at", TIME, nullable=False),
        sa.Column("until", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "name", name="pk_quotas"),
    )
    op.create_index("ix_quotas_tenant_until", "quotas", ["tenant", "until"])
    op.create_table(
        "raised_alerts",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "id", name="pk_raised_alerts"),
    )
    op.create_table(
        "resources",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
        sa.Column("claim", sa.String),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "kind", "name", name="pk_resources"),
        sa.UniqueConstraint("claim", name="uq_resources_claim"),
    )
    op.create_table(
        "sends",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("message", sa.String, nullable=False),
        sa.Column("tag", sa.String, nullable=False),
        sa.Column("remote", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "conversation", "message", "tag", name="pk_sends"),
    )
    op.create_table(
        "stash",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "conversation", "key", name="pk_stash"),
    )
    op.create_table(
        "sweeps",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("settled_to", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", name="pk_sweeps"),
    )
    op.create_table(
        "tenants",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("granted", sa.JSON, nullable=False),
        sa.Column("generation", sa.Integer, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", name="pk_tenants"),
    )
    op.create_table(
        "tickets",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("cause", sa.String, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("resolved_at", TIME),
        sa.PrimaryKeyConstraint("id", name="pk_tickets"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_tickets_tenant_conversation", "tickets", ["tenant", "conversation"])
    op.create_index("ix_tickets_tenant_status_id", "tickets", ["tenant", "status", "id"])
    op.create_table(
        "turns",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("started_at", TIME, nullable=False),
        sa.Column("finish", sa.String, nullable=False),
        sa.Column("agent", sa.String, nullable=False),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("duration_ms", sa.Float, nullable=False),
        sa.Column("record", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "conversation", "id", name="pk_turns"),
    )
    op.create_index(
        "ix_turns_started_at", "turns", ["tenant", "started_at", "finish", "channel", "agent", "duration_ms"]
    )
    op.create_index("ix_turns_tenant_conversation_seq", "turns", ["tenant", "conversation", "seq"])
    op.create_table(
        "usage",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("conversation_key", sa.String, nullable=False),
        sa.Column("agent", sa.String, nullable=False),
        sa.Column("channel", sa.String, nullable=False),
        sa.Column("turn", sa.String, nullable=False),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("day", sa.String, nullable=False),
        sa.Column("month", sa.String, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("model_calls", sa.BigInteger, nullable=False),
        sa.Column("unpriced_calls", sa.BigInteger, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("cache_read_tokens", sa.BigInteger, nullable=False),
        sa.Column("cache_write_tokens", sa.BigInteger, nullable=False),
        sa.Column("cost_micros", sa.BigInteger, nullable=False),
        sa.Column("cost_picos", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "id", name="pk_usage"),
    )
    op.create_index(
        "ix_usage_day", "usage", ["tenant", "day", "agent", "cost_micros", "cost_picos", "unpriced_calls"]
    )
    op.create_index("ix_usage_tenant_conversation_key", "usage", ["tenant", "conversation_key"])
    op.create_table(
        "usage_totals",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("model_calls", sa.BigInteger, nullable=False),
        sa.Column("unpriced_calls", sa.BigInteger, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("cache_read_tokens", sa.BigInteger, nullable=False),
        sa.Column("cache_write_tokens", sa.BigInteger, nullable=False),
        sa.Column("cost_micros", sa.BigInteger, nullable=False),
        sa.Column("cost_picos", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "kind", "key", name="pk_usage_totals"),
    )
    op.create_index("ix_usage_totals_kind", "usage_totals", ["kind"])
    op.create_table(
        "versions",
        sa.Column("tenant", sa.String, nullable=False),
        sa.Column("agent", sa.String, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("document", sa.String, nullable=False),
        sa.Column("source", sa.String, nullable=False),
        sa.Column("copy_of", sa.Integer),
        sa.Column("rollout", sa.String),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("tenant", "agent", "number", name="pk_versions"),
    )
