document_id: "Redis holds sessions, so it must not evict"
extracted_at: "2026-09-28T16:28:31.732825Z"
entities:
  - name: "redis"
    type: "concept"
    description: ""
  - name: "terraform"
    type: "concept"
    description: ""
relationships: []
