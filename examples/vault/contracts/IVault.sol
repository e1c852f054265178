// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

error NothingOwed();
error NotOwner();

interface IVault {
    event Deposited(address indexed from, uint256 indexed amount);

    function deposit() external payable;
    function withdraw() external;
}
