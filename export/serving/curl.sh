#!/bin/sh
# Greedy search, beam search, and the score of a given pair.
url=http://localhost:8501/v1/models/kseq:predict

curl -sS "$url" -d '{"inputs": {"text": ["Sei libero domani?"]}}'
curl -sS "$url" -d '{"signature_name": "beam", "inputs": {"text": ["Sei libero domani?"]}}'
curl -sS "$url" -d '{"signature_name": "score", "inputs": {"source": ["Ciao!"], "target": ["Hi!"]}}'
