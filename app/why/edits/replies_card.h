#pragma once

#include "analysis/csv_table.h"
#include "analysis/edit_effect.h"
#include "shell/workbench.h"
#include "widgets/card.h"

class QPushButton;
class QTextEdit;

namespace lamella {

class JobStrip;
class Label;

/// The selected reply, written again without the edits and with them.
class RepliesCard : public Card {
    Q_OBJECT

public:
    explicit RepliesCard(Workbench& bench);

    const ReplyPair& pair() const { return pair_; }
    CsvTable table() const;

protected:
    void showEvent(QShowEvent* event) override;
    /// A job that nobody sees would hold up those of other tools.
    void hideEvent(QHideEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    /// All that the two replies depend on.
    struct Subject {
        std::shared_ptr<const Model> model;
        Tokens prompt;
        Sampling sampling;
        ModelEdits edits;
        std::size_t message = 0;

        bool operator==(const Subject& other) const;
    };

    QWidget* newColumn(std::size_t side, const QString& name, const QString& caption);
    /// The reply that holds the selected token or answers it, or else the last. Null if there is none.
    const Turn* selectedReply() const;
    void followChat();
    void write();
    void showPair();

    Workbench& bench_;
    JobStrip* strip_;
    QPushButton* keep_;
    Label* remark_;
    std::array<QTextEdit*, 2> texts_{};
    std::optional<Subject> subject_;
    /// Whether the replies to `subject_` have yet to be begun.
    bool isDue_ = false;
    ReplyPair pair_;
};

} // namespace lamella
