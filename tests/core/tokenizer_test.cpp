#include "support/suite.h"
#include "text_folder.h"

#include <QJsonArray>

#include <algorithm>

using namespace lamella;

class TokenizerTest : public QObject {
    Q_OBJECT

    test::TextFolder folder_;

    static QJsonObject with(QJsonObject description, const char* part, const char* json) {
        description[part] = test::jsonObject(json);
        return description;
    }

    static QJsonObject withModel(QJsonObject description, const char* field, const QJsonValue& value) {
        QJsonObject model = description["model"].toObject();
        model[field] = value;
        description["model"] = model;
        return description;
    }

    static QJsonObject withAdded(QJsonObject description, const char* json) {
        description["added_tokens"] = QJsonArray{test::jsonObject(json)};
        return description;
    }

    QString pieces(const QJsonObject& description, std::string_view text,
                   const std::vector<ByteRange>& literal = {}) {
        const Tokenizer tokenizer = folder_.tokenizer(description);
        return test::spell(tokenizer, tokenizer.encode(text, literal));
    }

    /// The definition of BPE: join the leftmost pair of the lowest rank until there is none.
    static QString mergeSlowly(const test::Merges& merges, const std::string& word) {
        QStringList parts = QString::fromStdString(word).split("", Qt::SkipEmptyParts);
        for (std::size_t rank = 0; rank < merges.size();) {
            const auto& merge = merges[rank++];
            for (qsizetype i = 0; i + 1 < parts.size(); ++i) {
                if (merge == std::pair(parts[i].toStdString(), parts[i + 1].toStdString())) {
                    const QString right = parts.takeAt(i + 1);
                    parts[i] += right;
                    rank = 0;
                    break;
                }
            }
        }
        return parts.join('|');
    }

private slots:
    void mergesFollowTheirDefinition() {
        std::mt19937 random(1);
        for (int round = 0; round < 20; ++round) {
            std::vector<std::string> known{"a", "b", "c"};
            test::Merges merges;
            while (merges.size() < 12) {
                const std::pair merge(known[random() % known.size()], known[random() % known.size()]);
                if (std::ranges::count(merges, merge) == 0) {
                    merges.push_back(merge);
                    known.push_back(merge.first + merge.second);
                }
            }
            std::ranges::shuffle(merges, random);
            const Tokenizer tokenizer = folder_.tokenizer(test::byteLevelTokenizer(merges));
            for (int i = 0; i < 30; ++i) {
                const std::string word = test::randomText(random, known, 8);
                QCOMPARE(test::spell(tokenizer, tokenizer.encode(word)), mergeSlowly(merges, word));
            }
        }
    }

    void anyTextDecodesToItself() {
        const Tokenizer tokenizer =
            folder_.tokenizer(test::byteLevelTokenizer({{" ", " "}, {"\xE4", "\xB8"}, {" ", "a"}}, {"<s>"}));
        std::mt19937 random(2);
        for (int i = 0; i < 300; ++i) {
            const std::string text = test::randomText(
                random, {"a", " ", "\r\n", "中", "😀", "<s>", "<", "7", "'s", "\u00ad", {'\0'}}, 12);
            const Encoding encoding = tokenizer.encodeWithOffsets(text);
            QCOMPARE(tokenizer.decode(encoding.ids), text);
            std::size_t end = 0;
            for (std::size_t at = 0; at < encoding.ids.size(); ++at) {
                end += tokenizer.piece(encoding.ids[at]).size();
                QCOMPARE(encoding.ends[at], end);
            }
        }
    }

    /// tokenizers 0.20 began to write merges as pairs, which the other tests use.
    void mergesMayBeStrings() {
        QCOMPARE(
            pieces(withModel(test::byteLevelTokenizer({{" ", "a"}}), "merges", QJsonArray{"Ġ a"}), "a a"),
            "a| a");
    }

    void ignoreMergesFindsWholeWords() {
        const QJsonObject unreachable =
            withModel(test::byteLevelTokenizer({{"a", "b"}}), "merges", QJsonArray{});
        QCOMPARE(pieces(unreachable, "ab"), "a|b");
        QCOMPARE(pieces(withModel(unreachable, "ignore_merges", true), "ab,abb"), "ab|,|a|b|b");
    }

    void stepsSplitWords_data() {
        QTest::addColumn<QString>("step");
        QTest::addColumn<QString>("expected");
        const QString split =
            R"({"type": "Split", "pattern": {"String": "."}, "behavior": "%1", "invert": %2})";
        QTest::newRow("isolated") << split.arg("Isolated", "false") << "1|.|.|11";
        QTest::newRow("removed") << split.arg("Removed", "false") << "1|11";
        QTest::newRow("inverted") << split.arg("Removed", "true") << ".|.";
        QTest::newRow("previous") << split.arg("MergedWithPrevious", "false") << "1.|.|11";
        QTest::newRow("next") << split.arg("MergedWithNext", "false") << "1|.|.11";
        QTest::newRow("contiguous") << split.arg("Contiguous", "false") << "1|..|11";
        QTest::newRow("regex")
            << R"({"type": "Split", "pattern": {"Regex": "\\p{N}\\S"}, "behavior": "Isolated"})"
            << "1.|.|11";
        QTest::newRow("digits") << R"({"type": "Digits", "individual_digits": true})"
                                << "1|..|1|1";
    }

    void stepsSplitWords() {
        QFETCH(QString, step);
        const QString steps = R"({"type": "Sequence", "pretokenizers": [)" + step +
                              R"(, {"type": "ByteLevel", "add_prefix_space": false, "use_regex": false}]})";
        const auto description = test::byteLevelTokenizer({{"1", "."}, {".", "."}, {"1", "1"}, {".", "11"}});
        QTEST(pieces(with(description, "pre_tokenizer", qPrintable(steps)), "1..11"), "expected");
    }

    void prefixSpaceStartsEachStretch() {
        const auto description = test::byteLevelTokenizer({{" ", "a"}}, {"<s>"});
        QCOMPARE(
            pieces(with(description, "pre_tokenizer", R"({"type": "ByteLevel", "add_prefix_space": true})"),
                   "a<s>a<s> a"),
            " a|<s>| a|<s>| a");
    }

    void nfcComposesAndKeepsOffsets() {
        const Tokenizer tokenizer =
            folder_.tokenizer(with(test::byteLevelTokenizer(), "normalizer", R"({"type": "NFC"})"));
        QCOMPARE(tokenizer.decode(tokenizer.encode("e\u0301 d\u0307\u0323 \u1100\u1161\u11a7")),
                 "\u00e9 \u1e0d\u0307 \uac00\u11a7");
        QCOMPARE(tokenizer.encodeWithOffsets("e\u0301x").ends, (std::vector<std::size_t>{1, 3, 4}));
    }

    void addedTokensHonourTheirOptions() {
        const QJsonObject plain = test::byteLevelTokenizer();
        QCOMPARE(pieces(test::byteLevelTokenizer({}, {"<a>", "<a>b"}), "<a>b<a>"), "<a>b|<a>");
        QCOMPARE(pieces(withAdded(plain, R"({"id": 256, "content": "xy", "lstrip": true})"), "a \nxy b"),
                 "a|xy| |b");
        QCOMPARE(pieces(withAdded(plain, R"({"id": 256, "content": "xy", "rstrip": true})"), "a xy \tb"),
                 "a| |xy|b");
        QCOMPARE(pieces(withAdded(plain, R"({"id": 256, "content": "xy", "single_word": true})"), "xy,_xy"),
                 "xy|,|_|x|y");
        QCOMPARE(pieces(with(withAdded(plain, R"({"id": 256, "content": "é!", "normalized": true})"),
                             "normalizer", R"({"type": "NFC"})"),
                        "e\u0301!"),
                 "é!");
    }

    void markupStaysTextInLiteralRanges() {
        const QJsonObject plain = test::byteLevelTokenizer();
        QCOMPARE(pieces(test::byteLevelTokenizer({{"a", "b"}}, {"<s>"}), "<s>ab<s>", {{4, 6}}),
                 "<s>|ab|<|s|>");
        QCOMPARE(pieces(withAdded(plain, R"({"id": 256, "content": "<t>"})"), "<t><t>", {{0, 3}}),
                 "<|t|>|<t>");
        QCOMPARE(pieces(withAdded(plain, R"({"id": 256, "content": "word"})"), "word", {{0, 4}}), "word");
    }

    void thePostProcessorGivesTheLeadingToken() {
        const QJsonObject plain = test::byteLevelTokenizer({}, {"<s>"});
        folder_.write("tokenizer_config.json", R"({"add_bos_token": true, "bos_token": "<s>"})");
        QVERIFY(!folder_.tokenizer(plain).leadingToken());
        const Tokenizer tokenizer =
            folder_.tokenizer(with(plain, "post_processor", R"({"type": "Sequence", "processors": [
            {"type": "ByteLevel"}, {"type": "TemplateProcessing", "special_tokens": {"<s>": {"ids": [256]}},
             "single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {"id": "A"}}]}]})"));
        QVERIFY(tokenizer.leadingToken() == 256U);
        QCOMPARE(tokenizer.encode("a"), Tokens{'a'});
    }

    /// A model may have more embedding rows than its tokenizer has tokens.
    void everyIdCanBeShown() {
        const Tokenizer tokenizer = folder_.tokenizer(test::byteLevelTokenizer({{"a", "\xE4"}}, {"<s>"}));
        QCOMPARE(tokenizer.size(), 258U);
        QCOMPARE(test::spell(tokenizer, {256, 257, 151779}), "a<0xE4>|<s>|<id 151779>");
        QCOMPARE(tokenizer.decode(Tokens{256, 151779}), "a\ufffd");
        QVERIFY(tokenizer.find("<s>") == 257U && tokenizer.find(" ") == 32U && !tokenizer.find("zz"));
        QVERIFY(tokenizer.isSpecial(257) && !tokenizer.isSpecial(256) && !tokenizer.isSpecial(151779));
    }

    /// A recursive matcher, such as std::regex, overflows the stack on these.
    void longRunsOfOneCharacterEncode() {
        const Tokenizer tokenizer = folder_.tokenizer(test::byteLevelTokenizer({{"a", "a"}, {"\n", "\n"}}));
        QVERIFY(tokenizer.encode(std::string(1'000'000, 'a')) == Tokens(500'000, 256));
        QVERIFY(tokenizer.encode(std::string(100'000, '\n')) == Tokens(50'000, 257));
    }

    void textIsNeverDropped() {
        const Tokenizer tokenizer = folder_.tokenizer(
            withModel(test::byteLevelTokenizer(), "vocab", test::jsonObject(R"({"a": 0, "Ã": 1})")));
        LAMELLA_VERIFY_ERROR(tokenizer.encode("aé"), "U+00E9");
        LAMELLA_VERIFY_ERROR(tokenizer.encode("a\xE9"), "not valid UTF-8: the byte at offset 1 is 0xE9");
    }

    void whatIsUnknownIsRefusedByName() {
        const QJsonObject plain = test::byteLevelTokenizer();
        for (const char* part : {"normalizer", "pre_tokenizer", "post_processor", "decoder", "model"}) {
            LAMELLA_VERIFY_ERROR(folder_.tokenizer(with(plain, part, R"({"type": "Novel"})")), "Novel");
        }
        LAMELLA_VERIFY_ERROR(folder_.tokenizer(withModel(plain, "dropout", 0.1)), "dropout");
    }

    void damagedFilesAreNamed() {
        const QJsonObject plain = test::byteLevelTokenizer();
        for (const char* vocabulary :
             {"{}", R"({"a": -1})", R"({"a": 4000000000})", R"({"a": [1]})", R"({"a": 0, "b": 0})"}) {
            LAMELLA_VERIFY_ERROR(folder_.tokenizer(withModel(plain, "vocab", test::jsonObject(vocabulary))),
                                 "tokenizer.json: is damaged");
        }
        for (const QJsonValue& merge : QList<QJsonValue>{"a b", "ab", 1, QJsonArray{"a"}}) {
            LAMELLA_VERIFY_ERROR(folder_.tokenizer(withModel(plain, "merges", QJsonArray{merge})),
                                 "tokenizer.json: is damaged");
        }
        for (const char* contents : {"", "[]", "7", R"({"model": {"vocab": {"a")"}) {
            folder_.write("tokenizer.json", contents);
            LAMELLA_VERIFY_ERROR(Tokenizer::load(folder_.path()), "tokenizer.json: ");
        }
    }
};

LAMELLA_SUITE(TokenizerTest);
#include "tokenizer_test.moc"
