# The demo: generated Turkish and Russian, small enough for a laptop. Its one download is multilingual BERT.
study: demo
seeds: 1
synthetic: {tokens: 200000}
text: {held_out: 300, shards: 1}
training: {dim: 48, epochs: 10, pieces: 600, threads: 1}

embeddings:
  surface-gensim: {objective: cbow, engine: gensim, optional: true}
  fasttext-official: {objective: skipgram, units: [word, ngrams], engine: fasttext}

tasks:
  classification: {epochs: 6, hidden: 32, learning_rate: 0.01}
  tagging: {epochs: 8, hidden: 64, learning_rate: 0.01, encoder: {learning_rate: 0.001, hidden: 128}}
  lm: {epochs: 4, hidden: 48, learning_rate: 0.01, max_train: 2000, targets: 500}

languages:
  tr:
    corpus: results/demo/data/tr/corpus.txt
    treebank:
      train: results/demo/data/tr/train.conllu
      dev: results/demo/data/tr/dev.conllu
      test: results/demo/data/tr/test.conllu
    segmentation:
      train: results/demo/data/tr/morphs-train.tsv
      test: results/demo/data/tr/morphs-test.tsv
    datasets:
      syntactic: {task: analogy, kind: syntactic, source: results/demo/data/tr/syntactic.txt}
      semantic: {task: analogy, kind: semantic, source: results/demo/data/tr/semantic.txt}
      topic: {task: classification, kind: topic, source: results/demo/data/tr/topic.csv}
  ru:
    corpus: results/demo/data/ru/corpus.txt
    treebank:
      train: results/demo/data/ru/train.conllu
      dev: results/demo/data/ru/dev.conllu
      test: results/demo/data/ru/test.conllu
    segmentation:
      train: results/demo/data/ru/morphs-train.tsv
      test: results/demo/data/ru/morphs-test.tsv
    datasets:
      syntactic: {task: analogy, kind: syntactic, source: results/demo/data/ru/syntactic.txt}
      similarity: {task: similarity, source: results/demo/data/ru/similarity.tsv}
      ner:
        task: tagging
        kind: ner
        train: results/demo/data/ru/ner-train.txt
        dev: results/demo/data/ru/ner-dev.txt
        test: results/demo/data/ru/ner-test.txt
