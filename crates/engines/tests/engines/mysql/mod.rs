mod catalog;
mod connecting;
mod rig;
mod statements;
mod transactions;
mod values;

/// The conformance suite and this folder's own cases, on one of the two servers.
macro_rules! suite {
    ($flavor:expr) => {
        use super::rig::MysqlRig;

        conformance!(MysqlRig::new($flavor));
        server_conformance!(MysqlRig::new($flavor));
        cases! { in mysql; MysqlRig::new($flavor);
            values: [
                bits_read_as_numbers,
                dates_that_no_calendar_has_stay_distinct,
                text_of_any_character_set_arrives_whole,
                columns_name_their_types,
                a_cell_may_span_packets,
            ]
            statements: [
                a_call_gives_every_result_and_a_late_error,
                a_cap_lets_a_call_finish_its_writes,
                warnings_come_back_and_can_be_asked_for,
                colons_and_question_marks_are_not_parameters,
                a_syntax_error_has_a_position,
                a_stopped_sleep_is_no_success,
                settings_that_change_how_text_is_read_are_put_back,
                use_moves_the_session,
                a_reader_keeps_nothing_from_one_read_to_the_next,
                no_file_is_read_or_written,
                a_reader_waits_only_briefly_for_a_lock,
                a_statement_ends_even_if_no_second_link_is_allowed,
            ]
            transactions: [
                a_rollback_admits_what_it_could_not_undo,
                tables_without_rollback_are_known_beforehand,
                a_deadlocked_batch_cannot_commit,
            ]
            catalog: [
                a_description_has_comments_defaults_labels_and_partitions,
                routines_are_listed_with_their_text,
                names_that_differ_in_case_stay_apart,
                a_limited_login_is_told_what_it_lacks,
                reports_find_slow_statements_and_idle_indexes,
            ]
            connecting: [
                tls_modes_on_a_stock_server,
                a_socket_connects,
                a_login_may_have_no_database,
                accounts_that_cannot_be_used_say_why,
            ]
        }
        cases! { in mysql; MysqlRig::on_awkward_server($flavor);
            connecting: [
                tls_modes_with_an_authority,
                a_client_certificate_is_presented,
                the_certificate_is_checked_through_a_tunnel,
            ]
            statements: [the_settings_of_the_server_change_no_result]
            catalog: [a_report_says_when_the_performance_schema_is_off]
        }
    };
}

mod on_mariadb {
    suite!(sluice_testkit::Flavor::MariaDb);
    cases! { in mysql; MysqlRig::new(sluice_testkit::Flavor::MariaDb);
        connecting: [an_ed25519_account_logs_in]
    }
}

mod on_mysql {
    suite!(sluice_testkit::Flavor::Mysql);
}
