"""Offline work: training, experiments, corpora, scoring and plots."""
