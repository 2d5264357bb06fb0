from policy.summaries.grid import options as options
