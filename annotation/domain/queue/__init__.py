"""Which pair an annotator gets next: `leases` hands it out, `visits` chooses the paper."""
