"""The proved rules as programs. results/README.md has the proofs."""
