#include "guide/guide_stage.h"

#include "base/wording.h"
#include "block/block_page.h"
#include "chat/chat_pane.h"
#include "chat/notice_card.h"
#include "lab/best_of_tool.h"
#include "lab/compare_tool.h"
#include "lab/lab_page.h"
#include "lab/needle_tool.h"
#include "lab/preference_tool.h"
#include "memory/memory_page.h"
#include "shell/keys.h"
#include "shell/wiring.h"
#include "tools/job_strip.h"

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

QString stageSettingsPath(const QTemporaryDir& folder) {
    if (!folder.isValid()) {
        throw Error(Core::tr("A temporary folder could not be made: {}.", folder.errorString().toStdString()),
                    Core::tr("Set TMPDIR to a folder that can be written to."));
    }
    return folder.filePath("settings.ini");
}

} // namespace

GuideStage::GuideStage()
    : settings_(stageSettingsPath(folder_), QSettings::IniFormat), chat_(new ChatPane(bench_)),
      block_(new BlockPage(bench_.selection)), memory_(new MemoryPage), lab_(new LabPage(bench_)) {
    setObjectName("guideStage");
    addWidget(block_);
    addWidget(memory_);
    addWidget(lab_);
    connectBlockPage(*block_, bench_);
    connectChat();
    addSelectionKeys(*block_, bench_.selection, [this] { block_->togglePlay(); });
    connect(&lab_->needle(), &NeedleTool::pageWanted, this, [this] { setCurrentWidget(block_); });

    // Queued, so that the pages have taken a change before they are asked about it.
    const auto follow = [this](const auto* sender, auto signal) {
        connect(sender, signal, this, &GuideStage::changed, Qt::QueuedConnection);
    };
    memory_->onChanged = [this] { emit changed(); };
    follow(this, &QStackedWidget::currentChanged);
    follow(&bench_.selection, &Selection::changed);
    follow(&bench_.inspector, &Inspector::inspectionChanged);
    follow(&bench_.opener, &ModelOpener::openingChanged);
    follow(lab_, &LabPage::toolShown);
    follow(&lab_->compare(), &CompareTool::changed);
    follow(&lab_->preference(), &PreferenceTool::changed);
    follow(&lab_->bestOf(), &BestOfTool::changed);
    follow(&lab_->needle(), &NeedleTool::changed);
    for (const JobStrip* strip : lab_->findChildren<JobStrip*>()) {
        follow(strip, &JobStrip::runningChanged);
    }
    connect(
        &bench_.engine, &Engine::opened, this,
        [this] {
            if (waiting_) {
                prepare(std::exchange(waiting_, nullptr));
            }
        },
        Qt::QueuedConnection);
}

GuideStage::~GuideStage() {
    // They refer to the bench, which would otherwise go first.
    const QSignalBlocker silence(this);
    qDeleteAll(QList<QWidget*>{chat_, block_, memory_, lab_});
}

void GuideStage::connectChat() {
    const auto present = [this](const Notice& notice) {
        chat_->notices().present(notice);
        emit chatWanted();
    };
    const Conversation* conversation = &bench_.conversation;
    connect(&bench_.opener, &ModelOpener::noticed, this, present);
    connect(&bench_.inspector, &Inspector::noticed, this, present);
    connect(conversation, &Conversation::noticed, this, present);
    connect(conversation, &Conversation::contextWanted, this, [this](std::uint32_t context) {
        bench_.opener.change([context](SessionOptions& options) { options.context = context; });
    });
    connect(conversation, &Conversation::switched, this, [this, conversation] {
        if (conversation->length() > 0) {
            emit chatWanted();
        }
    });
    connect(conversation, &Conversation::replyEnded, this, [this, conversation] {
        if (std::exchange(awaitsReply_, false)) {
            // The reply's last word stands before a full stop and the end token.
            bench_.inspector.pick(conversation->length() - 3);
        }
    });
}

bool GuideStage::isWorking() const {
    return isPreparing() || bench_.opener.isOpening() || bench_.inspector.isWaiting() ||
           lab_->needle().isBusy() ||
           std::ranges::any_of(lab_->findChildren<JobStrip*>(), &JobStrip::isRunning);
}

void GuideStage::prepare(const std::function<void(GuideStage&)>& prepare) {
    if (bench_.opener.isOpening() || !bench_.opener.current()) {
        waiting_ = prepare;
        if (!bench_.opener.isOpening()) {
            bench_.opener.open("sample", "cpu");
        }
    } else {
        waiting_ = nullptr;
        awaitsReply_ = false;
        for (JobStrip* strip : lab_->findChildren<JobStrip*>()) {
            strip->cancel();
        }
        bench_.conversation.startNew();
        prepare(*this);
    }
    emit changed();
}

void GuideStage::showStep(Step step) {
    const Model& model = *bench_.opener.current()->model;
    Conversation& conversation = bench_.conversation;
    conversation.setCompletion(false);
    conversation.setSettings({.sampling = {.temperature = 0}});
    awaitsReply_ = conversation.send(QString::fromStdString(model.suggestedPrompts.front()));
    Selection& selection = bench_.selection;
    selection.setStep(step);
    selection.setLayer(model.spec.layers - 1);
    selection.setHead(0);
    selection.setSource(std::nullopt);
    setCurrentWidget(block_);
}

const Inspection* GuideStage::inspectionAt(Step step) const {
    return currentWidget() == block_ && bench_.selection.step() == step ? bench_.inspector.inspection().get()
                                                                        : nullptr;
}

} // namespace lamella
