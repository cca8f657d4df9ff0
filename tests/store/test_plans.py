"""A statement that lists its rows by `id` costs the same however many rows the tenant has."""

import re
import sys

from sqlalchemy import Delete, Select, Update, create_engine

from onereply.store.schema import all_tables
from onereply.store.scope import scoped


def test_no_list_of_ids_walks_the_tenants_rows():
    engine, plans = create_engine("sqlite://"), {}
    all_tables().create_all(engine)
    modules = [module for name, module in sys.modules.items() if name.startswith("onereply.store.")]
    statements = [s for m in modules for s in vars(m).values() if isinstance(s, Select | Update | Delete)]
    with engine.connect() as connection:
        for statement in statements:
            sql = re.sub(r"__\[POSTCOMPILE_\w+]", ",".join("?" * 50), str(scoped(statement).compile(engine)))
            if ".id IN (" in sql:
                steps = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", (None,) * sql.count("?"))
                plans[sql] = " ".join(step.detail for step in steps)

    assert len(plans) >= 5
    assert [sql for sql, plan in plans.items() if "(tenant=?)" in plan] == []
