"""From `init` to `rollback`, against a running server."""


def test_a_new_project_is_applied_changed_and_rolled_back(running):
    running.run("init", "shop", "--tenant", "acme")
    assert "exists already" in running.error("init", "shop", "--tenant", "acme")
    assert "acme/assistant is at version 1" in running.run("apply", "shop", "--publish").stdout
    assert running.run("diff", "shop", "--exit-code").stdout == "No differences.\n"

    agent, faq = running.folder / "shop/acme/assistant.yaml", running.folder / "shop/acme/knowledge/faq"
    agent.write_text(agent.read_text().replace("one question", "one thing"))
    (faq / "questions.md").rename(faq / "dúvidas #1.md")
    shown = running.run("diff", "shop", "--exit-code", status=3).stdout
    assert "+- Ask one thing at a time." in shown
    assert "delete document acme/faq/questions.md (with --prune)" in shown

    applied = running.run("apply", "shop", "--prune")
    assert applied.stdout.splitlines() == [
        "create document acme/faq/dúvidas #1.md",
        "update agent acme/assistant",
        "delete document acme/faq/questions.md",
    ]
    assert "onereply publish acme/assistant" in applied.stderr
    assert "version 2" in running.run("publish", "acme/assistant").stdout
    assert "version 3, a copy of version 1" in running.run("rollback", "acme/assistant").stdout
    assert "-- Ask one question at a time." in running.run("diff", "shop", "--published").stdout


def test_a_fault_in_the_last_file_changes_nothing(running, tmp_path):
    (tmp_path / "tenant.yaml").write_text("tenant: untouched\nsecrets:\n  token: {env: TOKEN}\n")
    (tmp_path / "z.yaml").write_text(
        "tenant: untouched\nname: z\npersona: Hi\nskills:\n  - use: check_calender\n"
    )
    line = running.error("apply", str(tmp_path), TOKEN="t")
    assert "z.yaml:5: skills[0].use" in line
    assert "'check_calendar'" in line
    (tmp_path / "z.yaml").unlink()
    assert "tenant.yaml:3: secrets.token: set the variable TOKEN" in running.error(
        "apply", str(tmp_path), TOKEN=""
    )
