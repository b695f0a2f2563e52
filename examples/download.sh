#!/usr/bin/env bash
# Fetches the examples' weights from Hugging Face, into FOLDER/minilm (91 MB) and FOLDER/resnet (47 MB).
# usage: examples/download.sh [FOLDER]    The default is `models`.
set -euo pipefail
folder=${1:-models}

# fetch MODEL FILE DESTINATION: keeps what is there, and never leaves half a file under its final name.
fetch() {
    local destination=$folder/$3
    [[ -e $destination ]] && return
    echo "Fetching $2 of $1" >&2
    curl --fail --location --silent --show-error --retry 3 --create-dirs --output "$destination.part" \
        "${HF_ENDPOINT:-https://huggingface.co}/$1/resolve/main/$2"
    mv "$destination.part" "$destination"
}

fetch sentence-transformers/all-MiniLM-L6-v2 model.safetensors minilm/model.safetensors
fetch sentence-transformers/all-MiniLM-L6-v2 tokenizer.json minilm/tokenizer.json
fetch timm/resnet18.a1_in1k model.safetensors resnet/model.safetensors
# timm's files do not name the classes.
fetch microsoft/resnet-50 config.json resnet/labels.json
