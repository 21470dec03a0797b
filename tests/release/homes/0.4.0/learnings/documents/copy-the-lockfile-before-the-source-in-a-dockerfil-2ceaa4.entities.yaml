document_id: "Copy the lockfile before the source in a Dockerfile"
extracted_at: "2026-07-23T15:20:57.370399Z"
entities:
  - name: "docker"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
  - name: "deploys"
    type: "concept"
    description: ""
relationships: []
