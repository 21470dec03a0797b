document_id: "Redis holds sessions, so it must not evict"
extracted_at: "2026-09-28T15:20:57.370399Z"
entities:
  - name: "redis"
    type: "concept"
    description: ""
  - name: "terraform"
    type: "concept"
    description: ""
relationships: []
