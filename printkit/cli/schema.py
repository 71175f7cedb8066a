"""The `schema` command."""

import click

from printkit.building.json_schema import schema_text


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of design.toml, with which editors complete and check keys."""
    click.echo(schema_text(), nl=False)
