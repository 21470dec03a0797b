"""The names of the ledgers, which are those of reflect-kb 0.3. Light, for hooks."""

# In the state folder
COSTS = "drain-cost.jsonl"
ERRORS = "errors.json"
FLEET = "fleet-ledger.json"
ISSUES = "filed_issues.json"

# In the knowledge base
INGEST_LOG = ".memory-ingest-log.yaml"
METRICS = "metrics.jsonl"
