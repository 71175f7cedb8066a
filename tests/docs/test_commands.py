from docs.commands import page_text
from tests.docs.pages import text_of


def test_the_reference_of_commands_is_that_of_the_command_line():
    assert text_of("reference/commands.md") == page_text(), "Run: python docs/commands.py"
