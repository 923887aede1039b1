"""The package's version, which follows the engine's."""

VERSION = "0.1.0"
