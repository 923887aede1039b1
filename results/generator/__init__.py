"""Makes the runs, tables, figures and text of results/."""
