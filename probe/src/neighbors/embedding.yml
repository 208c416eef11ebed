# The pin of a repository that has no `.headwater/embedding.yml`.
# The weights are the float ones: quantized inference differs between instruction sets.
model: all-MiniLM-L6-v2
revision: 751bff37182d3f1213fa05d7196b954e230abad9
license: Apache-2.0
max_tokens: 256
files:
  model.onnx:
    url: https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9/onnx/model.onnx
    digest: sha256:759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e
  vocab.txt:
    url: https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9/vocab.txt
    digest: sha256:07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3
