#include "support/suite.h"

#include "chat/shaped_line.h"
#include "chat/transcript_view.h"
#include "engine/job_queue.h"
#include "hub/hub.h"
#include "shell/selection.h"
#include "widgets/token_text.h"

#include <QPainter>
#include <QScrollBar>

#include <future>
#include <random>
#include <thread>

using namespace lamella;

class TranscriptTest : public QObject {
    Q_OBJECT

    Transcript chatOf(const QString& message) const {
        return Transcript{.model = model_}.withMessage(message.toStdString());
    }

    static QString mixedText(unsigned seed, int parts) {
        const QStringList pool{" the", " library", ".",   "\n",    "\n\n", "\t",          "中文",
                               "🙂", " é",       "<b>", " שלום", "  ",   QChar(0x202E), QString(70, 'W')};
        std::mt19937 random(seed);
        QString text;
        for (int part = 0; part < parts; ++part) {
            text += pool[static_cast<qsizetype>(random() % pool.size())];
        }
        return text;
    }

    std::shared_ptr<const Model> model_;

private slots:
    void initTestCase() { model_ = Model::open(locateModel("sample")); }

    void everyTokenHasItsOwnPlaceToClick() {
        Selection selection;
        TranscriptView view(selection);
        view.show();
        for (unsigned seed = 0; seed < 12; ++seed) {
            const auto chat = std::make_shared<Transcript>(chatOf(mixedText(seed, 25)));
            const bool showsMarkup = seed % 2 == 0;
            view.setView(showsMarkup ? ChatView::Tokens : ChatView::Text);
            view.setTranscript(chat);
            view.resize(266 + static_cast<int>(seed) * 17, 400);
            const std::size_t end = showsMarkup ? chat->tokens.size() : chat->turns.front().end;
            for (std::size_t token = showsMarkup ? 0 : chat->turns.front().contentBegin; token < end;
                 ++token) {
                const QRectF box = view.tokenRect(token);
                const QString where = QString("seed %1, token %2 at %3 to %4: %5")
                                          .arg(seed)
                                          .arg(token)
                                          .arg(box.left())
                                          .arg(box.right())
                                          .arg(quotedToken(model_->tokenizer, chat->tokens[token]));
                QVERIFY2(box.left() >= 0 && box.right() <= view.viewport()->width(), qPrintable(where));
                QVERIFY2(view.tokenAt(box.center()) == token, qPrintable(where));
            }
        }
    }

    void everyWordOfALineHasItsOwnInk() {
        TranscriptLayout layout;
        layout.setWidth(600);
        layout.setView(ChatView::Text);
        layout.setTranscript(std::make_shared<Transcript>(chatOf("The red key opens the garden")));
        const TurnLayout& turn = layout.turnOf(1);
        const ShapedLine line(turn, 0, ChatView::Text);
        QImage image(600, 100, QImage::Format_RGB32);
        image.fill(Qt::black);
        QPainter painter(&image);
        line.draw(painter,
                  [&](const Cell& cell) { return &cell == turn.cells.data() ? Qt::red : Qt::green; });
        const int firstWordEnd = qCeil(turn.lineRect(0).left() + turn.cells.front().width) + 1;
        int red = 0;
        int green = 0;
        for (int y = 0; y < image.height(); ++y) {
            for (int x = firstWordEnd; x < image.width(); ++x) {
                red += qRed(image.pixel(x, y));
                green += qGreen(image.pixel(x, y));
            }
        }
        QCOMPARE(red, 0);
        QVERIFY(green > 0);
    }

    void theTextViewJoinsCharactersThatTokensSplit() {
        const QString text = "中文 🙂 é 👩‍🔬";
        const Transcript chat = chatOf(text);
        QString joined;
        for (const Cell& cell : CellCutter().cut(chat, chat.turns.front(), ChatView::Text)) {
            joined += cell.text;
        }
        QCOMPARE(joined.trimmed(), text);
    }

    void aLongChatScrollsToTheSelection() {
        Selection selection;
        TranscriptView view(selection);
        const auto chat = std::make_shared<Transcript>(chatOf(QString("the red key opens ").repeated(7500)));
        QVERIFY(chat->tokens.size() >= 30'000);
        view.setTranscript(chat);
        view.resize(334, 600);
        view.show();
        QCOMPARE(view.verticalScrollBar()->value(), view.verticalScrollBar()->maximum());
        selection.setLimits(chat->tokens.size(), 1, 1);
        selection.setToken(15'000);
        QVERIFY(QRectF(view.viewport()->rect()).contains(view.tokenRect(15'000)));
    }

    void theLeastCertainWordIsNotPunctuation() {
        Transcript chat = chatOf("hi");
        const std::size_t begin = chat.tokens.size();
        for (const auto& [piece, probability] : {std::pair(" key", 0.9F), {" red", 0.4F}, {".", 0.1F}}) {
            chat.append({.id = model_->tokenizer.encode(piece).at(0), .probability = probability});
        }
        QVERIFY(chat.leastCertainPosition() == begin);
    }

    void hiddenCharactersBecomeVisible() {
        QCOMPARE(visibleText(QString("a\n\t\x1b") + QChar(0x202E)), "a↵⇥<U+001B><U+202E>");
        QCOMPARE(terminalText("a\n\x1b[2J"), "a\n<U+001B>[2J");
    }

    void stepsRunOnIntoTheNextLayerAndStopAtTheEnd() {
        Selection selection;
        selection.setLimits(1, 2, 1);
        selection.setStep(Step::FeedForwardSum);
        QVERIFY(selection.moveStep(1));
        QVERIFY(selection.layer() == 1 && selection.step() == Step::Input);
        QVERIFY(selection.moveStep(100));
        QVERIFY(!selection.moveStep(1));
    }

    void theLatestUrgentJobWinsAndTheRestKeepTheirOrder() {
        JobQueue jobs;
        std::string done;
        jobs.push([&] { done += 'a'; });
        jobs.replace("topic", JobPace::Urgent, [&] { done += '1'; });
        jobs.replace("topic", JobPace::Urgent, [&] { done += '2'; });
        jobs.push([&] { done += 'b'; });
        std::promise<void> finished;
        jobs.push([&] { finished.set_value(); });
        const std::jthread thread([&](const std::stop_token& stop) { jobs.runUntil(stop); });
        finished.get_future().wait();
        QCOMPARE(done, "2ab");
    }
};

LAMELLA_SUITE(TranscriptTest);
#include "transcript_test.moc"
