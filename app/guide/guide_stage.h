#pragma once

#include "shell/workbench.h"

#include <QSettings>
#include <QStackedWidget>
#include <QTemporaryDir>

namespace lamella {

class BlockPage;
class ChatPane;
class LabPage;
class MemoryPage;

/// A second set of pages, on a sample model of their own. It has its own engine, settings and chats, so that
/// nothing done here touches what the user has open. It runs on the processor, and leaves the GPU alone.
class GuideStage : public QStackedWidget {
    Q_OBJECT

public:
    /// Throws an Error if there is no place for temporary files.
    GuideStage();
    ~GuideStage() override;

    Workbench& bench() { return bench_; }
    /// For the owner to place. The stage deletes it.
    ChatPane& chat() const { return *chat_; }
    BlockPage& block() const { return *block_; }
    MemoryPage& memory() const { return *memory_; }
    LabPage& lab() const { return *lab_; }
    bool isPreparing() const { return waiting_ || awaitsReply_; }
    bool isWorking() const;

    /// Calls `prepare` once the sample is open, unless a later call has replaced it.
    void prepare(const std::function<void(GuideStage&)>& prepare);
    /// Has the sample answer its first suggested prompt, and opens the word that matters at that step.
    void showStep(Step step);
    /// Null unless that step of a token is on show.
    const Inspection* inspectionAt(Step step) const;

signals:
    /// What is on show, or its figures.
    void changed();
    /// The chat has a notice, or a conversation that the user asked for.
    void chatWanted();

private:
    void connectChat();

    QTemporaryDir folder_;
    QSettings settings_;
    Workbench bench_{settings_, folder_.filePath("chats")};
    ChatPane* chat_;
    BlockPage* block_;
    MemoryPage* memory_;
    LabPage* lab_;
    std::function<void(GuideStage&)> waiting_;
    bool awaitsReply_ = false;
};

} // namespace lamella
