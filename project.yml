title: "Train a meaning-graph parser"
description: >-
  From a graphbank as it is published to a scored, packaged spaCy pipeline:
  `spacy project run download . --vars.bank drg`, then `spacy project run drg`.
  See docs/project.md.

# Set any of these on the command line: spacy project run eds . --vars.gpu_id 0
vars:
  bank: eds             # for commands that name none; scripts/project/banks.py lists them
  data: assets/sources  # the publishers' files
  source: ""            # a file or folder of your own, to convert in their place
  text: ""              # ID<TAB>TEXT lines for a source that holds only tokens or offsets
  skip_broken: false    # convert what can be read of damaged files
  splits: ""            # the folder of {train,dev,test}.mrp.gz; by default assets/<bank>
  config: ""            # by default the bank's own, in configs/
  overrides: ""         # such as "training.max_steps=5000 system.seed=1"
  gpu_id: -1            # -1 is the CPU
  version: "0.1.0"      # of the packaged pipeline
  build: sdist          # sdist, wheel or none
  trees: normalized     # or plain: what the AM parsers learn
  target_size: 100      # the target bank's training sentences in am-experiment
  # Takes a bank and the steps to run on it.
  run: >-
    python -m scripts.project --data='${vars.data}' --source='${vars.source}' --text='${vars.text}'
    --skip-broken=${vars.skip_broken} --splits='${vars.splits}' --config='${vars.config}'
    --overrides='${vars.overrides}' --gpu-id=${vars.gpu_id} --version=${vars.version}
    --build=${vars.build} --trees=${vars.trees} --target-size=${vars.target_size}

workflows:
  eds: [all-eds]
  amr: [all-amr]
  drg: [all-drg]
  ptg: [all-ptg]
  ucca: [all-ucca]
  dm: [all-dm]
  pas: [all-pas]
  psd: [all-psd]
  am: [am-data, am-trees, am-model]
  am-experiment: [am-data, am-runs]
  bundled: [bundled-data, bundled-model]
  # These two work on vars.bank.
  all: [convert, split, train, evaluate, package]
  from-splits: [train, evaluate, package]

commands:
  - name: download
    help: "Fetch the open assets that vars.bank lacks"
    script: ["${vars.run} ${vars.bank} download"]
  - name: convert
    help: "Check the publisher's files and convert them to MRP"
    script: ["${vars.run} ${vars.bank} convert"]
  - name: split
    help: "Write assets/<bank>/{train,dev,test}.mrp.gz"
    script: ["${vars.run} ${vars.bank} split"]
  - name: train
    help: "Train into training/<bank>, or go on with a stopped run"
    script: ["${vars.run} ${vars.bank} train"]
  - name: evaluate
    help: "Score the best model on the test set, into metrics/<bank>.json"
    script: ["${vars.run} ${vars.bank} evaluate"]
  - name: package
    help: "Make the best model an installable package, in packages/"
    script: ["${vars.run} ${vars.bank} package"]

  # A workflow cannot set a variable, so each framework's has a command that names its bank.
  - name: all-eds
    help: "Every step for EDS (Redwoods)"
    script: ["${vars.run} eds convert split train evaluate package"]
  - name: all-amr
    help: "Every step for AMR (Little Prince, Bio, QALD-9)"
    script: ["${vars.run} amr convert split train evaluate package"]
  - name: all-drg
    help: "Every step for DRG (Parallel Meaning Bank)"
    script: ["${vars.run} drg convert split train evaluate package"]
  - name: all-ptg
    help: "Every step for Czech PTG (PDT samples)"
    script: ["${vars.run} ptg convert split train evaluate package"]
  - name: all-ucca
    help: "Every step for UCCA (English Web Treebank)"
    script: ["${vars.run} ucca convert split train evaluate package"]
  - name: all-dm
    help: "Every step for DM (SDP 2015)"
    script: ["${vars.run} dm convert split train evaluate package"]
  - name: all-pas
    help: "Every step for PAS (SDP 2015)"
    script: ["${vars.run} pas convert split train evaluate package"]
  - name: all-psd
    help: "Every step for PSD (SDP 2015)"
    script: ["${vars.run} psd convert split train evaluate package"]

  - name: am-data
    help: "Convert and split DM, PAS and PSD"
    script: ["${vars.run} am convert split"]
  - name: am-trees
    help: "Write plain and normalised AM trees to assets/am/, and compare the three banks"
    script: ["${vars.run} am trees"]
  - name: am-model
    help: "Train, score and package AM parsers for the three banks on one encoder"
    script: ["${vars.run} am train evaluate package"]
  - name: am-runs
    help: "Learn each bank from vars.target_size sentences: alone, multi-task, and normalised"
    script: ["${vars.run} am experiment"]

  - name: bundled-data
    help: "Convert and split English EDS, DRG, UCCA (reviews and Wikipedia) and AMR"
    script: ["${vars.run} bundled convert split"]
  - name: bundled-model
    help: "Train and score the four on one small encoder, and write its weights to packages/bundled/"
    script: ["${vars.run} bundled select train evaluate package"]

# An archive is unpacked beside itself. Those of whole repositories, which can be large, are
# `extra`: `spacy project assets` leaves them out, and `download` fetches the ones that a bank needs.
assets:
  # EDS
  - dest: "${vars.data}/erg.tar.gz"
    description: "Redwoods and DeepBank, in the English Resource Grammar (2025)"
    url: "https://codeload.github.com/delph-in/erg/tar.gz/af1a9d13767d7730576c899c74804682879936f6"
    extra: true

  # AMR
  - dest: "${vars.data}/amr/amr-bank-struct-v3.0.txt"
    description: "The Little Prince 3.0 and Bio AMR 0.8, from a mirror"
    url: "https://raw.githubusercontent.com/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs/amr-bank-struct-v3.0.txt"
  - dest: "${vars.data}/amr/amr-release-training-bio.txt"
    url: "https://raw.githubusercontent.com/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs/amr-release-training-bio.txt"
  - dest: "${vars.data}/amr/amr-release-dev-bio.txt"
    url: "https://raw.githubusercontent.com/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs/amr-release-dev-bio.txt"
  - dest: "${vars.data}/amr/amr-release-test-bio.txt"
    url: "https://raw.githubusercontent.com/flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs/amr-release-test-bio.txt"
  - dest: "${vars.data}/amr/qald-9-amr-train.txt"
    description: "QALD-9-AMR"
    url: "https://raw.githubusercontent.com/IBM/AMR-annotations/5f1f224f208ce0f2ed2c5487699cde5c5e2139ea/qald-9-amr/qald-9-amr-train.txt"
  - dest: "${vars.data}/amr/qald-9-amr-test.txt"
    url: "https://raw.githubusercontent.com/IBM/AMR-annotations/5f1f224f208ce0f2ed2c5487699cde5c5e2139ea/qald-9-amr/qald-9-amr-test.txt"
  - dest: "${vars.data}/camr/The-Little-Prince-AMR-cn.txt"
    description: "The Little Prince in Chinese AMR 0.1, from a third party's copy"
    url: "https://raw.githubusercontent.com/ydarja/AMR-Project/8b41010971b9fb8d9e9fe1de82ecb70f2641f38c/Data/AMR/The-Little-Prince-AMR-cn.txt"
  - dest: "${vars.data}/ldc-amr"
    description: "AMR 3.0 (LDC2020T02): the folder that holds training/, dev/ and test/"

  # DRG
  - dest: "${vars.data}/pmb/train.txt"
    description: "The English gold data of the Parallel Meaning Bank 3.0.0"
    url: "https://raw.githubusercontent.com/RikVN/DRS_parsing/190838f9adea2af616eb76156d2e66c8565a6c6e/data/pmb-3.0.0/gold/train.txt"
  - dest: "${vars.data}/pmb/train.txt.raw"
    url: "https://raw.githubusercontent.com/RikVN/DRS_parsing/190838f9adea2af616eb76156d2e66c8565a6c6e/data/pmb-3.0.0/gold/train.txt.raw"
  - dest: "${vars.data}/pmb/dev.txt"
    url: "https://raw.githubusercontent.com/RikVN/DRS_parsing/190838f9adea2af616eb76156d2e66c8565a6c6e/data/pmb-3.0.0/gold/dev.txt"
  - dest: "${vars.data}/pmb/dev.txt.raw"
    url: "https://raw.githubusercontent.com/RikVN/DRS_parsing/190838f9adea2af616eb76156d2e66c8565a6c6e/data/pmb-3.0.0/gold/dev.txt.raw"
  - dest: "${vars.data}/pmb/test.txt"
    url: "https://raw.githubusercontent.com/RikVN/DRS_parsing/190838f9adea2af616eb76156d2e66c8565a6c6e/data/pmb-3.0.0/gold/test.txt"
  - dest: "${vars.data}/pmb/test.txt.raw"
    url: "https://raw.githubusercontent.com/RikVN/DRS_parsing/190838f9adea2af616eb76156d2e66c8565a6c6e/data/pmb-3.0.0/gold/test.txt.raw"
  - dest: "${vars.data}/pmb-deu"
    description: "The German gold data of the PMB 3.0.0: {train,dev,test}.txt, each with its .txt.raw"

  # PTG
  - dest: "${vars.data}/pdt20-sample.tar.gz"
    description: "The sample of the Prague Dependency Treebank 2.0"
    url: "https://codeload.github.com/ufal/TrEd-extensions/tar.gz/024c3f63757161abdf8e2d922ab6beefb6108140"
    extra: true
  - dest: "${vars.data}/pdt30-sample.tar.gz"
    description: "Three documents of the Prague Dependency Treebank 3.0"
    url: "https://codeload.github.com/ufal/perl-pmltq/tar.gz/03718a4b0af59ab906f14154c5153ce3d6d7db5b"
    extra: true
  - dest: "${vars.data}/pdt"
    description: "The whole treebank in PML: the folder that holds train-*/, dtest/ and etest/"

  # UCCA
  - dest: "${vars.data}/ucca-ewt/sentences.tar.gz"
    description: "The reviews of the English Web Treebank, with their text and splits"
    url: "https://codeload.github.com/UniversalConceptualCognitiveAnnotation/UCCA_English-EWT/tar.gz/17c0f4b89fd874b9888d2c4edb7ed7bdf576816b"
    extra: true
  - dest: "${vars.data}/ucca-ewt/ewt.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_English-EWT/d171dd7971a859869bb99b14130f4f472836f1a4/ewt.txt"
  - dest: "${vars.data}/ucca-ewt/train.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_English-EWT/d171dd7971a859869bb99b14130f4f472836f1a4/train.txt"
  - dest: "${vars.data}/ucca-ewt/dev.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_English-EWT/d171dd7971a859869bb99b14130f4f472836f1a4/dev.txt"
  - dest: "${vars.data}/ucca-ewt/test.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_English-EWT/d171dd7971a859869bb99b14130f4f472836f1a4/test.txt"
  - dest: "${vars.data}/ucca-wiki.tar.gz"
    description: "Wikipedia passages, version 1.2, under older guidelines"
    url: "https://codeload.github.com/huji-nlp/ucca-corpora/tar.gz/e3f112f424f2d47f27b0e1e66024fbdf22a05285"
    extra: true
  - dest: "${vars.data}/ucca-20k/sentences.tar.gz"
    description: "20.000 Meilen unter dem Meer, with the splits of MRP 2020"
    url: "https://codeload.github.com/UniversalConceptualCognitiveAnnotation/UCCA_German-20K/tar.gz/aaade4622bb39389b8df2b77a53b18f3d53f5c26"
    extra: true
  - dest: "${vars.data}/ucca-20k/conll2020_training.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_German-20K/c60236852e5f8d738e3ac3098fdc63cd76f2dfba/conll2020_training.txt"
  - dest: "${vars.data}/ucca-20k/conll2020_evaluation.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_German-20K/c60236852e5f8d738e3ac3098fdc63cd76f2dfba/conll2020_evaluation.txt"
  - dest: "${vars.data}/ucca-lpp/sentences.tar.gz"
    description: "Der kleine Prinz, with the splits of MRP 2020"
    url: "https://codeload.github.com/UniversalConceptualCognitiveAnnotation/UCCA_German-LPP/tar.gz/82363ae5cc6cc4d25adeeb4299b7fac9decc1f36"
    extra: true
  - dest: "${vars.data}/ucca-lpp/conll2020_training.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_German-LPP/56686cd03a01ac181e547df679ea3d56499ddaeb/conll2020_training.txt"
  - dest: "${vars.data}/ucca-lpp/conll2020_evaluation.txt"
    url: "https://raw.githubusercontent.com/UniversalConceptualCognitiveAnnotation/UCCA_German-LPP/56686cd03a01ac181e547df679ea3d56499ddaeb/conll2020_evaluation.txt"

  # DM, PAS and PSD
  - dest: "${vars.data}/sdp/en.dm.sdp"
    description: "SDP 2015 (LDC2016T10): DM, sections 00 to 20"
  - dest: "${vars.data}/sdp/en.id.dm.sdp"
    description: "SDP 2015 (LDC2016T10): DM, section 21"
  - dest: "${vars.data}/sdp/en.pas.sdp"
    description: "SDP 2015 (LDC2016T10): PAS, sections 00 to 20"
  - dest: "${vars.data}/sdp/en.id.pas.sdp"
    description: "SDP 2015 (LDC2016T10): PAS, section 21"
  - dest: "${vars.data}/sdp/en.psd.sdp"
    description: "SDP 2015 (LDC2016T10): PSD, sections 00 to 20"
  - dest: "${vars.data}/sdp/en.id.psd.sdp"
    description: "SDP 2015 (LDC2016T10): PSD, section 21"
