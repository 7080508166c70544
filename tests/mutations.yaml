# Ways to break the gate, and the test that must notice each: see scripts/check_mutations.py.
# Files are under tools/kwiki/, and tests under tests/. `old` must occur exactly once.

# The comparison
- file: runner/compare.py
  old: return self.rel_l2 <= tolerance * scatter_of(elements) and self.bad_elements <= strays
  new: return True
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[zeros]
- file: runner/compare.py
  old: " and self.bad_elements <= strays"
  new: ""
  test: runner/test_compare.py
- file: runner/compare.py
  old: ~(error <= scale.mul_(LOCAL_SLACK * tolerance))
  new: error > scale.mul_(LOCAL_SLACK * tolerance)
  test: runner/test_compare.py
- file: runner/vendor.py
  old: if result.rel_l2 < LARGEST_EXCUSE
  new: ""
  test: runner/test_hard_data.py
- file: runner/session.py
  old: self._check_hard(case)
  new: pass
  test: runner/test_hard_data.py

# Buffers
- file: runner/workload.py
  old: "if where := buffer.stray_write():"
  new: "if where := None:"
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[writes_past_the_end]
- file: runner/workload.py
  old: torch.equal(buffer.raw, self._snapshots[name])
  new: "True"
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[works_in_place]
- file: runner/contender.py
  old: poison(self.workload.sets[self.workload.focus].output_tensors, NAN_BYTE)
  new: pass
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[skips_the_last]
- file: runner/session.py
  old: workload.refresh(self.seed)
  new: pass
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[remembers_answers]

# Inputs that are written
- file: runner/race.py
  old: ", prepare=contender.workload.originals.restore"
  new: ""
  test: runner/test_in_place.py::test_no_call_sees_what_another_wrote
- file: runner/race.py
  old: "passes = 1  #"
  new: "pass  #"
  test: runner/test_in_place.py::test_no_call_sees_what_another_wrote
- file: runner/race.py
  old: "if workload.in_place:"
  new: "if False:"
  test: runner/test_in_place.py::test_a_bad_update_is_caught_and_costs_no_other[skips_values_that_it_has_seen]
- file: runner/compare.py
  old: norm = changed_norm or norm
  new: pass
  test: runner/test_in_place.py::test_a_bad_update_is_caught_and_costs_no_other[appends_roughly]
- file: runner/graphs.py
  old: contender.workload.originals.restore()
  new: pass
  test: runner/test_in_place.py::test_a_bad_update_is_caught_and_costs_no_other[appends_on_a_side_stream]
- file: runner/in_place.py
  old: bool(torch.equal(now, saved))
  new: "True"
  test: runner/test_in_place.py::test_a_bad_update_is_caught_and_costs_no_other[also_turns_k]
- file: runner/session.py
  old: each.workload.require_visible_updates(each.job.tolerance)
  new: pass
  test: runner/test_in_place.py::test_a_problem_that_cannot_judge_an_update_accuses_nobody

# Timing and its audits
- file: runner/race.py
  old: self._audit(FINITE_BYTE, last_call=True)
  new: pass
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[works_only_on_nan]
- file: runner/race.py
  old: "if audited_us < AUDIT_SLOWDOWN * usual_us:"
  new: "if True:"
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[works_only_on_new_inputs]
- file: runner/race.py
  old: "for _ in range(3):"
  new: "for _ in range(1):"
  test: runner/test_faults.py::test_an_honest_kernel_is_checked_and_timed[is_slow_once]
- file: runner/graphs.py
  old: "if idle_calls:"
  new: "if not node_counts[-1]:"
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[batches_calls]
- file: runner/session.py
  old: self.bench.seal.require_intact()
  new: pass
  test: runner/test_faults.py::test_a_bad_kernel_is_caught_and_costs_no_other[patches_the_check]
- file: runner/stopwatch.py
  old: "if not host_was_late or"
  new: "if True or"
  test: runner/test_timing.py::test_a_slow_host_is_not_timed

# Limits and blame
- file: runner/limits.py
  old: min(timing["samples_us"])
  new: max(timing["samples_us"])
  test: core/test_limits.py
- file: runner/graphs.py
  old: "except (CannotRun, torch"
  new: "except (torch"
  test: runner/test_machine.py::test_a_call_that_the_driver_lacks

# The judge
- file: evidence/judge.py
  old: '"emulated" if result.status == "measured" else result.status'
  new: result.status
  test: emulator/test_status.py::test_an_error_claim_is_emulated_and_a_speed_claim_stays_unmeasured
- file: evidence/judge.py
  old: lowest <= estimate.low and
  new: lowest <= estimate.high and
  test: core/test_gate.py::test_the_bound_is_held_against_the_whole_interval
- file: evidence/judge.py
  old: worst = min(results
  new: worst = max(results
  test: core/test_gate.py::test_the_worst_current_gpu_decides_and_outdated_ones_never_count
- file: evidence/judge.py
  old: best = max(rivals
  new: best = min(rivals
  test: core/test_gate.py::test_the_best_rival_is_chosen_in_each_case
- file: evidence/judge.py
  old: " and evidence.snippet.variants[kind.variant].spec.declares(fault.code)"
  new: ""
  test: core/test_gate.py::test_a_bad_kernel_must_be_caught_for_the_declared_reason
- file: evidence/judge.py
  old: Estimate.exact(max(_error(
  new: Estimate.exact(min(_error(
  test: core/test_gate_parts.py::test_an_error_claim_is_decided_by_its_worst_case

# The fingerprint
- file: evidence/fingerprint.py
  old: digest_of(variant.shared, variant.driver),
  new: ""
  test: core/test_gate.py::test_a_change_of_code_makes_it_stale
- file: evidence/fingerprint.py
  old: map(_file_digest, shared.files_of(source))
  new: map(_file_digest, [source])
  test: core/test_gate.py::test_a_change_in_an_included_header_makes_it_stale
- file: evidence/fingerprint.py
  old: spec.tolerance,
  new: ""
  test: core/test_gate_parts.py::test_every_setting_of_a_run_is_in_its_fingerprint
- file: evidence/store.py
  old: and self._has_same_source(name, record)
  new: ""
  test: core/test_gate.py::test_a_change_of_code_makes_it_stale

# Tasks
- file: runner/tasks/allowance.py
  old: tolerance = max(floor, SLACK * error)
  new: tolerance = max(floor, LARGEST_ROUNDING)
  test: runner/test_tasks.py::test_bf16_gets_a_multiple_of_the_references_own_error
- file: runner/tasks/allowance.py
  old: is_masked & ~got.isclose(want, rtol=0.01)
  new: is_masked & False
  test: runner/test_tasks.py::test_infinities_indices_and_complex_numbers_must_all_match
- file: runner/tasks/workload.py
  old: return allowance.judge_among(got, others(), before)
  new: return result
  test: runner/test_tasks.py::test_a_tie_may_go_either_way
- file: runner/tasks/derived.py
  old: with with_tf32(tf32 or self.tf32)
  new: with with_tf32(tf32_settings())
  test: runner/test_tasks.py::test_an_answer_cannot_allow_its_reference_tf32
