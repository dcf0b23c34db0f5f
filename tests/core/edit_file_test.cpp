#include "support/suite.h"

#include "base/files.h"
#include "conversation/chat_file.h"
#include "conversation/edit_file.h"
#include "conversation/export.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <random>

using namespace lamella;

class EditFileTest : public QObject {
    Q_OBJECT

    static QJsonObject objectOf(const std::string& text) {
        return QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
    }

    std::string with(const std::string& from, const std::string& to) const {
        return std::string(edited_).replace(edited_.find(from), from.size(), to);
    }

    /// Every later release must read it as this one does.
    std::string edited_;
    const ModelEdits edits_{headEdit(3, 1),
                            neuronEdit(0, 7, -1.5F),
                            feedForwardEdit(1),
                            layerEdit(2, 0.7F),
                            steeringEdit(1, "a \"tiger\"", "漢 <b>", 2),
                            hidingEdit({2, 5}),
                            windowEdit(16, 4)};

private slots:
    void initTestCase() { edited_ = readFile(test::sourceFolder() / "tests/data/chat-format-1-edits.json"); }

    void aChatWithEditsOpensWhole() {
        ChatRecord record = parseChat(edited_, "a.json");
        QVERIFY(record.unsupported.empty() && record.edits == edits_);
        QVERIFY(record.messages[1].writing->edits == ModelEdits{headEdit(3, 1)});
        QVERIFY(exportMarkdown(record).find("*Written with edits: Head 3.1 off*") != std::string::npos);
        record.original.reset();
        QCOMPARE(objectOf(serialiseChat(record)), objectOf(edited_));
    }

    void onlyActiveEditsKeepAnEarlierReleaseFromWritingTheFile() {
        ChatRecord record = parseChat(edited_, "a.json");
        record.edits.erase(record.edits.begin());
        const std::string fewer = serialiseChat(record);
        QCOMPARE(objectOf(fewer)["requires"].toArray(), QJsonArray{"edits"});
        QVERIFY(parseChat(fewer, "a.json").edits == record.edits);
        record.edits.clear();
        const QJsonObject none = objectOf(serialiseChat(record));
        QVERIFY(none["requires"].toArray().isEmpty() && !none.contains("edits"));
    }

    void aLaterReleasesEditIsNeverDropped() {
        for (const std::string& later : {with(R"("kind": "ffn")", R"("kind": "expert")"),
                                         with(R"("kind": "ffn")", R"("kind": "ffn", "positions": [3])")}) {
            const ChatRecord record = parseChat(later, "a.json");
            QCOMPARE(record.messages.size(), 2U);
            LAMELLA_VERIFY_ERROR(serialiseChat(record), "an edit");
            LAMELLA_VERIFY_ERROR(parseEdits(later, "a.json"), "Update Lamella");
        }
    }

    void aListReadsTheSameAloneOrInAChat() {
        QVERIFY(parseEdits(edited_, "a.json") == edits_);
        QVERIFY(parseEdits("\xEF\xBB\xBF" + serialiseEdits(edits_) + "\r\n", "a.json") == edits_);
        LAMELLA_VERIFY_ERROR(parseEdits(R"([{"kind": "head", "layer": 1, "head": 2}])", "a.json"),
                             "'factor'");
        LAMELLA_VERIFY_ERROR(parseEdits(R"([{"kind": "ffn", "layer": -1, "factor": 0}])", "a.json"),
                             "whole number");
        LAMELLA_VERIFY_ERROR(parseEdits(R"([{"kind": "ffn", "layer": 1, "factor": true}])", "a.json"),
                             "not a number");
        LAMELLA_VERIFY_ERROR(parseEdits(R"([{"kind": "ffn", "layer": 1, "factor": 0, "head": 2}])", "a.json"),
                             "\"head\"");
        LAMELLA_VERIFY_ERROR(parseEdits("{}", "a.json"), "not a list");
    }

    void aDamagedListGivesAnErrorOrReadsBackAsItIsWritten() {
        std::mt19937 random(3);
        for (int round = 0; round < 500; ++round) {
            std::string text = serialiseEdits(edits_);
            text[random() % text.size()] = "0-.e\"[]{}, x"[random() % 12];
            ModelEdits read;
            if (test::errorFrom([&] { read = parseEdits(text, "a.json"); }).isEmpty()) {
                QVERIFY(parseEdits(serialiseEdits(read), "a.json") == read);
            }
        }
    }
};

LAMELLA_SUITE(EditFileTest);
#include "edit_file_test.moc"
