document_id: "Key the CI cache on the lockfile"
extracted_at: "2026-11-14T15:20:57.370399Z"
entities:
  - name: "ci"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
  - name: "docker"
    type: "concept"
    description: ""
relationships: []
