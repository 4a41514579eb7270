package dev.millrace.sql.codegen;

import dev.millrace.sql.expr.Call;
import dev.millrace.sql.expr.Evaluation;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.query.Flow;
import dev.millrace.sql.runtime.Draws;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Finds the calls that would be evaluated again though their value cannot have changed. */
final class Sharing {
    /** How long a value holds, from the longest. */
    enum Lifetime {
        TASK,
        ROW,
        ELEMENT
    }

    private final Map<Call, Lifetime> lifetimes = new HashMap<>();
    private final Set<Call> shared = new HashSet<>();

    Sharing(List<Flow> flows) {
        Map<Lifetime, List<Term>> byLoop = new EnumMap<>(Lifetime.class);
        BiConsumer<Lifetime, List<Term>> add = (loop, terms) ->
                byLoop.computeIfAbsent(loop, unused -> new ArrayList<>()).addAll(terms);
        for (Flow flow : flows) {
            Lifetime loop = Lifetime.ROW;
            for (Flow.Step step : flow.steps()) {
                if (step instanceof Flow.Expand expand) {
                    add.accept(loop, expand.operands());
                    loop = Lifetime.ELEMENT;
                    add.accept(loop, expand.conditions());
                } else {
                    add.accept(loop, step.terms());
                }
            }
            add.accept(loop, flow.columns());
        }
        // The outer loop first: a random value lasts for a turn of the outermost loop that uses it.
        byLoop.forEach((loop, terms) -> visitAll(terms, loop));
    }

    /** For how long to remember the call's value, if that is worth doing. */
    Optional<Lifetime> remembered(Call call) {
        return shared.contains(call) ? Optional.ofNullable(lifetimes.get(call)) : Optional.empty();
    }

    private void visitAll(List<Term> terms, Lifetime loop) {
        for (Term term : terms) {
            shareIfOutlives(term.expr(), visit(term.expr(), loop), loop);
        }
    }

    private Lifetime visit(Expr expr, Lifetime loop) {
        if (expr instanceof Expr.Column || expr instanceof Expr.Now) {
            return Lifetime.ROW;
        }
        if (!(expr instanceof Call call)) {
            return expr instanceof Expr.Element ? Lifetime.ELEMENT : Lifetime.TASK;
        }
        Lifetime known = lifetimes.get(call);
        if (known != null) {
            shared.add(call);
            return known;
        }
        // What an EACH computes for an element holds for no longer than that.
        List<Expr> outside =
                call.evaluation() == Evaluation.Form.EACH ? call.operands().subList(0, 1) : call.operands();
        List<Lifetime> operands =
                outside.stream().map(operand -> visit(operand, loop)).toList();
        boolean random = call.evaluation() instanceof Evaluation.Method method && method.owner() == Draws.class;
        Lifetime shortest =
                random ? loop : operands.stream().max(Comparator.naturalOrder()).orElse(Lifetime.TASK);
        for (int i = 0; i < operands.size(); i++) {
            shareIfOutlives(call.operands().get(i), operands.get(i), shortest);
        }
        lifetimes.put(call, shortest);
        return shortest;
    }

    private void shareIfOutlives(Expr expr, Lifetime own, Lifetime users) {
        if (expr instanceof Call call && own.compareTo(users) < 0) {
            shared.add(call);
        }
    }
}
